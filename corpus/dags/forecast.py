"""Forecasts demand for each country."""

from airflow.sdk import Param, dag, task

from common.settings import DEFAULTS, START


@dag(start_date=START, default_args=DEFAULTS, params={"weeks": Param(8, type="integer")})
def forecast():
    @task
    def countries():
        return ["PT", "ES", "FR"]

    @task(retries=0)
    def predict(country, params=None):
        return {"country": country, "weeks": params["weeks"]}

    @task(trigger_rule="none_failed")
    def publish(forecasts):
        print(list(forecasts))

    publish(predict.expand(country=countries()))


forecast()
