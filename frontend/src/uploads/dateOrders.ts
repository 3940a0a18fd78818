import type { DateOrder } from "./cameras";

export const DATE_ORDERS: { value: DateOrder; label: string }[] = [
  { value: "dmy", label: "Day, month, year" },
  { value: "mdy", label: "Month, day, year" },
  { value: "ymd", label: "Year, month, day" },
];
