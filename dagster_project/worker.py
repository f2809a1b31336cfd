"""The Celery application that `plusminus worker` starts: Dagster's own tasks, on the home's broker."""

import os

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task, create_resume_job_task

from dagster_project.instance import BROKER_VARIABLE

app = make_app({"broker": os.environ[BROKER_VARIABLE], "backend": os.environ[BROKER_VARIABLE]})
create_execute_job_task(app)
create_resume_job_task(app)
