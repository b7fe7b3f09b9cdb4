"""One DAG a source system, from config/sources.yaml."""

from pathlib import Path

import yaml
from airflow.providers.amazon.aws.transfers.s3_to_redshift import S3ToRedshiftOperator
from airflow.providers.amazon.aws.transfers.sql_to_s3 import SqlToS3Operator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, TaskGroup

from common.settings import DEFAULTS, LAKE, ORDERS_STAGED, START, WAREHOUSE

SOURCES = yaml.safe_load((Path(__file__).parent / "config" / "sources.yaml").read_text())

for name, source in SOURCES.items():
    with DAG(
        f"ingest_{name}",
        schedule=source["schedule"],
        start_date=START,
        default_args=DEFAULTS,
        tags=["ingest"],
    ):
        done = EmptyOperator(task_id="done", outlets=[ORDERS_STAGED] if name == "orders" else [])
        for table in source["tables"]:
            with TaskGroup(table) as group:
                export = SqlToS3Operator(
                    task_id="export",
                    sql_conn_id=source["connection"],
                    query=f"SELECT * FROM public.{table}",
                    s3_bucket=LAKE,
                    s3_key=f"raw/{table}/{{{{ ds }}}}.csv",
                )
                load = S3ToRedshiftOperator(
                    task_id="load",
                    redshift_conn_id=WAREHOUSE,
                    s3_bucket=LAKE,
                    s3_key=f"raw/{table}/",
                    schema="staging",
                    table=table,
                    method="REPLACE",
                )
                export >> load
            group >> done
