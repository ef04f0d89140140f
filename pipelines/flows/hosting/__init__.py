"""Where flows run: a Prefect server, the schedule and its runner."""
