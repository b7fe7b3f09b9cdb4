from datetime import timedelta

import pendulum
from airflow.sdk import Asset

WAREHOUSE = "warehouse"
LAKE = "example-shop-lake"
START = pendulum.datetime(2025, 1, 1, tz="Europe/Lisbon")
DEFAULTS = {"owner": "data", "retries": 2, "retry_delay": timedelta(minutes=5)}

ORDERS_STAGED = Asset("orders_staged")
SALES_READY = Asset("sales_ready")
