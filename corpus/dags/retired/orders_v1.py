from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("orders_v1", schedule_interval="@daily"):
    BashOperator(task_id="load", bash_command="load_orders.sh")
