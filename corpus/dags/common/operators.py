from airflow.providers.common.sql.operators.sql import SQLCheckOperator

from common.settings import WAREHOUSE


class HasRowsOperator(SQLCheckOperator):
    """Fails when a table is empty."""

    def __init__(self, table, **kwargs):
        super().__init__(
            task_id=f"check_{table.split('.')[-1]}",
            conn_id=WAREHOUSE,
            sql=f"SELECT count(*) FROM {table}",
            **kwargs,
        )
