// What the document makes of an emulated locale and time zone.

/**
 * Whether dates are formatted in this locale and time zone. Null stands for any.
 * @param {string | null} locale
 * @param {string | null} timeZone
 */
export const formatsWith = (locale, timeZone) => {
  const now = new Intl.DateTimeFormat().resolvedOptions();
  const wanted = new Intl.DateTimeFormat(locale ?? undefined, {
    timeZone: timeZone ?? undefined,
  }).resolvedOptions();
  return now.locale === wanted.locale && now.timeZone === wanted.timeZone;
};
