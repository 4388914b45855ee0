// Times as a page shows them, and addresses of moments.

// Without a zone, times are offsets into a video.
export function clockIn(zone) {
  const format = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: zone || "UTC" });
  return (seconds) => format.format(seconds * 1000);
}

export function addressAt(address, seconds, more = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries({ at: seconds.toFixed(2), ...more })) url.searchParams.set(name, value);
  return url;
}
