import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from webapp.core.search import searchable

LAST_USE_PRECISION = timedelta(minutes=10)  # so that reading through the API seldom has to write


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    VIEWER = "viewer"
    REVIEWER = "reviewer"
    ANALYST = "analyst"
    ADMIN = "admin"


class Rights(models.Model):
    """What a person or a key may do, and to which sources."""

    role = models.CharField(max_length=16, choices=Role, default=Role.REVIEWER)
    every_source = models.BooleanField(default=True)
    sources: models.ManyToManyField = models.ManyToManyField("sources.Source", blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def source_list(self) -> list:
        return sorted(self.sources.all(), key=lambda source: source.pk)

    def scope(self) -> tuple[str, frozenset[int] | None]:
        """The role and the sources, with None for all of them."""
        return self.role, None if self.every_source else frozenset(self.sources.values_list("pk", flat=True))


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> User | None:
        """Upper and lower case make no difference to a name."""
        wanted = searchable(name)
        alike = (pk for pk, taken in self.values_list("pk", "username") if searchable(taken) == wanted)
        return self.filter(username=name).first() or self.filter(pk=next(alike, None)).first()

    def get_by_natural_key(self, username: str | None) -> User:
        if user := self.named(username or ""):
            return user
        raise User.DoesNotExist

    def create_user(self, username: str, password: str, role: str = Role.REVIEWER) -> User:
        user = User(username=User.normalize_username(username), role=role)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str) -> User:
        return self.create_user(username, password, Role.ADMIN)


class User(AbstractBaseUser, Rights):
    username = models.CharField(max_length=150, unique=True)
    is_active = models.BooleanField(default=True)
    sessions_ended = models.PositiveIntegerField(default=0)
    # Of a company account: its provider, and the id that the provider gives it.
    issuer = models.CharField(max_length=1000, default="")
    subject = models.CharField(max_length=255, default="")

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta(AbstractBaseUser.Meta, Rights.Meta):
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], condition=~Q(issuer=""), name="one_account_a_subject")
        ]

    @property
    def is_company_account(self) -> bool:
        return bool(self.issuer)

    def get_session_auth_hash(self) -> str:
        """A session is good while it holds this."""
        return f"{super().get_session_auth_hash()}{self.sessions_ended or ''}"

    def end_sessions(self) -> None:
        User.objects.filter(pk=self.pk).update(sessions_ended=F("sessions_ended") + 1)


def digest_of(secret: str) -> str:
    # Keys are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret() -> str:
    return f"mien_{secrets.token_urlsafe(32)}"


class ApiKey(Rights):
    name = models.CharField(max_length=140)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True)
    made_by = models.CharField(max_length=150, default="", help_text="Who saw its secret; empty for `mien key`.")

    is_authenticated = True

    def __str__(self) -> str:
        return f"{self.name} (key)"

    @classmethod
    def issue(cls, name: str, role: str) -> str:
        """Make a key and return its secret, which is stored nowhere."""
        secret = new_secret()
        cls.objects.create(name=name, role=role, digest=digest_of(secret))
        return secret

    @classmethod
    def find(cls, secret: str) -> ApiKey | None:
        in_force = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
        return cls.objects.filter(in_force, digest=digest_of(secret)).first()

    def note_use(self) -> None:
        if not self.last_used_at or timezone.now() - self.last_used_at > LAST_USE_PRECISION:
            ApiKey.objects.filter(pk=self.pk).update(last_used_at=timezone.now())


class PasswordTry(models.Model):
    """A password that was wrong, or that is being checked."""

    address = models.CharField(max_length=64)
    name_digest = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class Action(models.TextChoices):
    VIEWED = "viewed"
    EXPORTED = "exported"
    JUDGED = "judged"
    ADDED = "added"
    CHANGED = "changed"
    DELETED = "deleted"
    RAN = "ran"
    BEGAN = "began"  # a change that is under way, or that a crash cut short
    SIGNED_IN = "signed_in"
    SIGNED_OUT = "signed_out"
    WRONG_PASSWORD = "wrong_password"
    REFUSED = "refused"  # a company account that may not sign in


class Entry(models.Model):
    """A line of the audit log. It holds names and ids, not references, and so outlives what it speaks of."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    address = models.CharField(max_length=64, help_text="Where the request came from.")
    action = models.CharField(max_length=16, choices=Action)
    kind = models.CharField(max_length=64, help_text="Of the subject, such as `recording`, `source` or `key`.")
    subject = models.CharField(max_length=255, help_text="Its name at that time.")
    subject_id = models.CharField(max_length=64)
    detail = models.CharField(max_length=1000)
    searchable_text = models.TextField()
    fold = models.CharField(max_length=200, null=True, unique=True, help_text="Entries that share it are stored once.")

    class Meta:
        app_label = "privacy"
        indexes = [models.Index(fields=["kind", "subject_id"])]
