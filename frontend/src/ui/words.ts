export const count = (n: number, one: string, many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const percent = (share: number) => `${Math.round(share * 100)}%`;

const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;

/** A line of facts. A name that runs from the right is set apart, or it would pull the next one's figures over. */
export const dotted = (facts: (string | number | false | null | undefined)[]) =>
  facts
    .filter(Boolean)
    .map((fact) => (RIGHT_TO_LEFT.test(String(fact)) ? `\u2068${fact}\u2069` : fact))
    .join(" · ");

export function fileSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  const power = Math.min(4, Math.floor(Math.log10(bytes) / 3));
  const unit = ["kilobyte", "megabyte", "gigabyte", "terabyte"][power - 1];
  return (bytes / 1000 ** power).toLocaleString(undefined, { style: "unit", unit, maximumSignificantDigits: 3 });
}

export const signed = (value: number) => `${value <= -0.005 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
