"""Work over many requests: handover, archive, back-test, migration and export."""

import time
from collections.abc import Callable
from typing import IO

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.paging import Listing


class Jobs(Resource):
    def start(self, job: models.JobRequest, *, idempotency_key: str | None = None) -> models.JobResult:
        return self._api.call("POST /v1/jobs", models.JobResult, body=job, key=idempotency_key)

    def get(self, job_id: str) -> models.Job:
        return self._api.call("GET /v1/jobs/{job_id}", models.Job, job_id)

    def wait(
        self,
        job_id: str,
        *,
        timeout: float | None = None,
        pause_seconds: float = 1,
        progress: Callable[[models.Job], None] | None = None,
    ) -> models.Job:
        """The job once it is no longer running, whatever its `state`. On `TimeoutError` the job goes on."""
        began = time.monotonic()
        while (job := self.get(job_id)).state == "running":
            if progress:
                progress(job)
            if timeout is not None and time.monotonic() - began >= timeout:
                raise TimeoutError(f"Job {job_id} is still running")
            time.sleep(pause_seconds)
        return job

    def report(self, job_id: str, *, outcome: str | None = None) -> Listing[models.Finding]:
        """What it has found so far."""
        return self._api.listing("GET /v1/jobs/{job_id}/report", models.Finding, job_id, outcome=outcome)

    def link(self, job_id: str) -> models.ExportDownload:
        """An address for a finished export's file, which needs no token and works for five minutes."""
        return self._api.call("GET /v1/jobs/{job_id}/download", models.ExportDownload, job_id)

    def download(self, job_id: str, file: IO[bytes]) -> None:
        """Write a finished export's file, a piece at a time."""
        self._api.copy(self.link(job_id).url, file)

    def resume(self, job_id: str, *, idempotency_key: str | None = None) -> models.JobResult:
        return self._api.call("POST /v1/jobs/{job_id}/resume", models.JobResult, job_id, key=idempotency_key)

    def cancel(self, job_id: str, *, idempotency_key: str | None = None) -> models.JobResult:
        """What it has done stays done."""
        return self._api.call("POST /v1/jobs/{job_id}/cancel", models.JobResult, job_id, key=idempotency_key)

    def list(self) -> Listing[models.Job]:
        return self._api.listing("GET /v1/jobs", models.Job)
