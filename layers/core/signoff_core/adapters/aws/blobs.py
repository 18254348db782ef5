"""Blobs on S3."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from signoff_core.adapters.aws.errors import AWS_ERRORS
from signoff_core.adapters.aws.service import Service
from signoff_core.model.downloads import attachment
from signoff_core.ports.blobs import UploadTarget
from signoff_core.ports.table import StoreFault


class S3Blobs:
    def __init__(self, service: Service, bucket: str) -> None:
        self._service = service
        self._bucket = bucket

    def put(self, key: str, content: bytes | IO[bytes]) -> None:
        with self._client() as s3:
            s3.put_object(Bucket=self._bucket, Key=key, Body=content)

    def get(self, key: str) -> bytes | None:
        with self._client() as s3:
            try:
                content: bytes = s3.get_object(Bucket=self._bucket, Key=key)["Body"].read()
            except s3.exceptions.NoSuchKey:
                return None
            return content

    def delete(self, key: str) -> None:
        with self._client() as s3:
            s3.delete_object(Bucket=self._bucket, Key=key)

    def upload_target(self, key: str, most_bytes: int, seconds: int) -> UploadTarget:
        size = ["content-length-range", 0, most_bytes]
        with self._client() as s3:
            form = s3.generate_presigned_post(self._bucket, key, Conditions=[size], ExpiresIn=seconds)
        return UploadTarget(form["url"], form["fields"])

    def download_url(self, key: str, filename: str, seconds: int) -> str:
        request = {
            "Bucket": self._bucket,
            "Key": key,
            "ResponseContentType": "application/octet-stream",
            "ResponseContentDisposition": attachment(filename),
        }
        with self._client() as s3:
            url: str = s3.generate_presigned_url("get_object", request, ExpiresIn=seconds)
        return url

    @contextmanager
    def _client(self) -> Iterator[Any]:
        try:
            yield self._service.client
        except AWS_ERRORS as error:
            raise StoreFault(str(error)) from error
