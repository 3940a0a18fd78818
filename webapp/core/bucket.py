"""Stored files in an S3 bucket."""

import os
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from functools import cached_property
from typing import Any

import boto3
from botocore.config import Config
from botocore.credentials import CredentialResolver
from botocore.exceptions import ClientError
from botocore.session import Session
from django.utils import timezone
from storages.backends.s3 import S3Storage

# Left alone, boto3 looks for keys and addresses in AWS_* variables, in ~/.aws and at a cloud's metadata address.
NO_PROFILE = {
    "profile": (None, None, None, None),
    "config_file": (None, None, os.devnull, None),
    "credentials_file": (None, None, os.devnull, None),
    "defaults_mode": (None, None, "standard", None),
    "csm_enabled": (None, None, False, None),
}
CLIENT = Config(
    s3={"addressing_style": "path"},
    proxies={},
    ignore_configured_endpoint_urls=True,
    connect_timeout=5,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=50,
    # Many S3 servers do not know Amazon's newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class Bucket(S3Storage):
    @cached_property
    def connection(self) -> Any:
        """One for the process: the inherited one is made for each thread, and each request has a new thread."""
        core = Session(NO_PROFILE)
        core.register_component("credential_provider", CredentialResolver([]))
        session = boto3.Session(self.access_key, self.secret_key, botocore_session=core)
        return session.resource("s3", self.region_name or "us-east-1", endpoint_url=self.endpoint_url, config=CLIENT)

    def probe(self) -> None:
        self.connection.meta.client.head_bucket(Bucket=self.bucket_name)

    def create_if_missing(self) -> None:
        try:
            self.probe()
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                raise
            elsewhere = self.region_name not in (None, "", "us-east-1")
            place = {"CreateBucketConfiguration": {"LocationConstraint": self.region_name}} if elsewhere else {}
            self.bucket.create(**place)

    def drop_parts(self, older_than: timedelta) -> None:
        """A large file goes up in parts. After a crash they stay, in no listing and out of reach of a deletion."""
        for upload in self.bucket.multipart_uploads.all():
            times = [part.last_modified for part in upload.parts.all()]
            if times and timezone.now() - max(times) > older_than:
                upload.abort()

    def names(self, prefix: str) -> Iterator[str]:
        return (found.key for found in self.bucket.objects.filter(Prefix=prefix))

    def blocks(self, name: str, size: int) -> Iterator[bytes]:
        """The inherited `open` fetches a whole file into memory before it gives a byte."""
        try:
            body = self.bucket.Object(name).get()["Body"]
        except self.connection.meta.client.exceptions.NoSuchKey:
            raise FileNotFoundError(name) from None
        with closing(body):
            yield from body.iter_chunks(size)
