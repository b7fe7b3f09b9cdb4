"""Builds the sales mart once orders are staged."""

from datetime import timedelta

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.sdk import DAG, chain

from common.operators import HasRowsOperator
from common.settings import DEFAULTS, ORDERS_STAGED, SALES_READY, START, WAREHOUSE

with DAG(
    "sales_mart",
    description=__doc__,
    schedule=[ORDERS_STAGED],
    start_date=START,
    default_args=DEFAULTS,
    dagrun_timeout=timedelta(hours=2),
    tags=["mart"],
):
    chain(
        ExternalTaskSensor(task_id="wait_for_customers", external_dag_id="ingest_customers"),
        [HasRowsOperator(f"staging.{table}") for table in ("orders", "customers")],
        SQLExecuteQueryOperator(
            task_id="daily_sales",
            conn_id=WAREHOUSE,
            sql="sql/daily_sales.sql",
            outlets=[SALES_READY],
        ),
        TriggerDagRunOperator(task_id="start_forecast", trigger_dag_id="forecast"),
    )
