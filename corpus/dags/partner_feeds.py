"""Sends sales to each partner. The partners are in an Airflow Variable, so they show as a gap."""

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Variable

from common.settings import DEFAULTS, SALES_READY, START, WAREHOUSE

FEED_TOKEN = "fake-token-for-the-example"

with DAG("partner_feeds", schedule=[SALES_READY], start_date=START, default_args=DEFAULTS):
    prepare = SQLExecuteQueryOperator(
        task_id="prepare",
        conn_id=WAREHOUSE,
        sql="INSERT INTO feeds.sales SELECT * FROM mart.daily_sales WHERE day = '{{ ds }}'",
    )
    announce = BashOperator(task_id="announce", bash_command=f"announce.sh {FEED_TOKEN}")
    prepare >> announce
    for partner in Variable.get("partners", deserialize_json=True):
        prepare >> BashOperator(task_id=f"send_{partner}", bash_command=f"send.sh {partner}")
