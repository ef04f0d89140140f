"""When the schedule fires, by Prefect's own reading of cron. Import it inside `prefect_settings`."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from prefect.server.schemas.schedules import CronSchedule
from tzlocal import get_localzone_name

from warehouse.errors import InputError


@dataclass(frozen=True)
class Timetable:
    cron: str
    timezone: str

    @classmethod
    def checked(cls, cron: str, timezone: str | None) -> "Timetable":
        timetable = cls(cron.strip(), _zone_name(timezone))
        try:
            timetable.next_after(datetime.now().astimezone())
        except (ValueError, IndexError) as error:
            raise InputError(
                f"{cron!r} is not a cron expression that ever fires. It has five fields: minute, hour, day, "
                'month and weekday. "0 6 * * 1" is Monday at 06:00.'
            ) from error
        return timetable

    def next_after(self, moment: datetime) -> datetime:
        schedule = CronSchedule(cron=self.cron, timezone=self.timezone)
        dates = asyncio.run(schedule.get_dates(n=1, start=moment + timedelta(microseconds=1)))
        return datetime.fromtimestamp(dates[0].timestamp(), ZoneInfo(self.timezone))


def _zone_name(chosen: str | None) -> str:
    try:
        return ZoneInfo(chosen or get_localzone_name() or "UTC").key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        which = f"{chosen!r} is not a time zone" if chosen else "This machine's time zone has no known name"
        raise InputError(f"{which}. Set FABRICSCOPE_TIMEZONE to one such as America/New_York.") from error
