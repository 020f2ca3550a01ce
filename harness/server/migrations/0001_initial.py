import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import harness.server.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("timezone", models.TextField()),
                ("late_days", models.IntegerField()),
                ("problem", models.TextField(default="")),
                ("rows_without_id", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="CourseAssignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("folder", models.TextField(unique=True)),
                ("position", models.IntegerField()),
                ("is_listed", models.BooleanField(default=True)),
                ("opens", models.TextField(default="")),
                ("has_groups", models.BooleanField(default=True)),
                ("takes_uploads", models.BooleanField(default=True)),
                ("published_view", models.TextField(default="")),
                ("published_at", models.DateTimeField(null=True)),
                ("regrade_asked_by", models.TextField(default="")),
                ("tried_fingerprint", models.TextField(default="")),
                ("edition_problem", models.TextField(default="")),
                ("revision", models.IntegerField(default=1)),
                ("filed_revision", models.IntegerField(default=0)),
                ("filed_stamp", models.TextField(default="")),
                ("filed_version", models.TextField(default="")),
                ("is_regrading", models.BooleanField(default=False)),
                ("filing_problem", models.TextField(default="")),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(unique=True)),
                ("role", models.TextField()),
                ("name", models.TextField()),
                ("email", models.TextField()),
                ("aliases", models.JSONField(default=list)),
                ("group", models.TextField()),
                ("group_key", models.TextField(db_index=True)),
                ("is_active", models.BooleanField(default=True)),
                ("link", models.TextField(default=harness.server.models.new_secret, null=True, unique=True)),
                ("session_secret", models.TextField(default=harness.server.models.new_secret)),
                ("standing_days", models.TextField(default="")),
            ],
            options={
                "ordering": ["key"],
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("folder_fingerprint", models.TextField()),
                ("intake_fingerprint", models.TextField()),
                ("check_fingerprint", models.TextField()),
                ("handout_problem", models.TextField()),
                ("rubric", models.BinaryField()),
                ("text", models.TextField()),
                ("handout", models.BinaryField()),
                ("snapshots", models.BinaryField()),
                (
                    "made_for",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="editions",
                        to="server.courseassignment",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="courseassignment",
            name="edition",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="server.edition"
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.TextField()),
                ("text", models.TextField()),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="server.courseassignment",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.TextField()),
                ("exact_days", models.TextField()),
                ("reason", models.TextField()),
                ("made_by", models.TextField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reopens", models.BooleanField(default=False)),
                ("is_withdrawn", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="extensions",
                        to="server.courseassignment",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="extensions",
                        to="server.person",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("receipt", models.TextField(unique=True)),
                ("number", models.IntegerField()),
                ("arrived_at", models.DateTimeField()),
                ("size", models.IntegerField()),
                ("is_set_aside", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="server.courseassignment",
                    ),
                ),
                ("owners", models.ManyToManyField(related_name="attempts", to="server.person")),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="server.person"
                    ),
                ),
            ],
            options={
                "ordering": ["arrived_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.TextField()),
                ("files_fingerprint", models.TextField()),
                ("work", models.BinaryField()),
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reading", to="server.attempt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Request",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_done", models.BooleanField(db_index=True, default=False)),
                ("worker", models.IntegerField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("problem", models.TextField(default="")),
                ("is_token", models.BooleanField()),
                ("partners", models.JSONField(default=list)),
                ("asked_at", models.DateTimeField()),
                ("lane", models.TextField()),
                ("turn", models.DateTimeField()),
                ("reply", models.BinaryField(null=True)),
                (
                    "asker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="server.person"
                    ),
                ),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="requests", to="server.attempt"
                    ),
                ),
            ],
            options={
                "ordering": ["turn", "pk"],
            },
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("sha256", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="files", to="server.attempt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_done", models.BooleanField(db_index=True, default=False)),
                ("worker", models.IntegerField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("problem", models.TextField(default="")),
                ("files_fingerprint", models.TextField()),
                ("version", models.TextField()),
                ("parts", models.JSONField()),
                ("rank", models.IntegerField()),
                ("work", models.BinaryField()),
                ("findings", models.BinaryField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gradings",
                        to="server.courseassignment",
                    ),
                ),
            ],
            options={
                "ordering": ["rank", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("assignment", "files_fingerprint"), name="one_grading")
                ],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("result_id", models.TextField()),
                ("outside_fingerprint", models.TextField(default="")),
                ("outside_since", models.DateTimeField(null=True)),
                ("outside_work", models.BinaryField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standings",
                        to="server.courseassignment",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="server.person"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("assignment", "person"), name="one_standing")],
            },
        ),
    ]
