const CLOCK = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const EVENT_TIME = new RegExp(
  String.raw`^(\d{4}-\d\d-\d\d)T${CLOCK}:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-]${CLOCK})$`,
);

/** What to tell someone whose event time is not one. */
export const EVENT_TIME_HINT = "Give a date, time and zone, such as 2025-01-31T09:00:00Z.";

/** Whether a text is a real moment, written with its time zone as RFC 3339 has it. */
export function isEventTime(text: string): boolean {
  const [, day] = EVENT_TIME.exec(text) ?? [];
  // A date such as 30 February parses, as a day in March.
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) === true;
}
