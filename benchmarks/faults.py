"""Kills the workers, the web server or everything at seeded moments, and compares each result with a clean run's."""

from statistics import median

import click

from tests.kills import trials
from tests.main_job import alarm_on_a_seam
from tests.server import ROOT, running_server

PROMISED_SECONDS = 60


@click.command(help=__doc__)
@click.option("--moments", "count", default=30, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--scaled", is_flag=True, help="On PostgreSQL, Redis and S3.")
def main(count: int, seed: int, scaled: bool) -> None:
    done = []
    with running_server(scaled=scaled) as server:
        clip = alarm_on_a_seam(ROOT.parent / "shared", server.log.with_name("alarm.mp4"))
        for found in trials(server, clip, count, seed):
            done.append(found)
            print(f"{found.victim:10} in {found.struck:8} {found.seconds:5.1f} s", "same" if found.same else "DIFFERS")
    seconds = [found.seconds for found in done]
    print(f"{sum(found.same for found in done)} of {count} as in the clean run")
    print(f"from the kill to the last export: median {median(seconds):.1f} s, slowest {max(seconds):.1f} s")
    if not all(found.same for found in done) or max(seconds) > PROMISED_SECONDS:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
