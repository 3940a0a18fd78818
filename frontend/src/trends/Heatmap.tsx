import { VisuallyHidden } from "@mantine/core";
import type { Schemas } from "@/api/types";
import site from "@/site/Site.module.css";
import { percent } from "@/ui/words";
import { duration, type Figures, inWords, isBlind, isEmpty, type Measure } from "./measures";
import classes from "./Trends.module.css";

/** Deeper than this, the figure on it would be hard to read. */
const DEEPEST = 45;
const dayFormat = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

const headingOf = (period: string) => (period.includes("-") ? dayFormat.format(new Date(period)) : period.slice(0, 2));

function Cell({ figures, measure, full }: { figures: Figures; measure: Measure; full: number }) {
  if (isEmpty(figures))
    return (
      <td className={classes.cell}>
        <VisuallyHidden>No footage</VisuallyHidden>
      </td>
    );
  const value = measure.of(figures);
  if (isBlind(figures) && !value)
    return (
      <td className={`${classes.cell} ${site.hatched}`} title={inWords(figures)}>
        <VisuallyHidden>No group could be read</VisuallyHidden>
      </td>
    );
  const depth = value ? 8 + (DEEPEST - 8) * Math.min(value / full, 1) : 0;
  return (
    <td
      className={classes.cell}
      title={inWords(figures)}
      data-faint={!value || undefined}
      style={{ background: `color-mix(in srgb, ${measure.colour} ${depth}%, var(--mien-ground))` }}
    >
      {value === null ? "–" : measure.write(value)}
    </td>
  );
}

function Row({
  name,
  cells,
  total,
  measure,
  full,
}: Schemas["TrendCells"] & { name: string; measure: Measure; full: number }) {
  const share = (value: number | null) => (value === null ? "–" : percent(value));
  return (
    <tr>
      <th scope="row" title={name}>
        {name}
      </th>
      {cells.map((figures, place) => (
        <Cell key={place} {...{ figures, measure, full }} />
      ))}
      <td>{total.footage_seconds ? duration(total.footage_seconds) : "–"}</td>
      <td>{share(total.coverage_group)}</td>
      <td>{total.footage_seconds ? total.alerts.toLocaleString() : "–"}</td>
      <td>{share(total.confirmed_share)}</td>
    </tr>
  );
}

interface Props {
  trends: Schemas["Trends"];
  measure: Measure;
  nameOf: (source: number) => string;
}

export function Heatmap({ trends: { periods, rows, site }, measure, nameOf }: Props) {
  const fullAmong = (cells: Figures[]) =>
    cells.reduce((most, cell) => Math.max(most, measure.of(cell) ?? 0), measure.full);
  const full = fullAmong(rows.flatMap(({ cells }) => cells));
  return (
    <div className={classes.scroller} tabIndex={0} role="group" aria-label={`${measure.label} by source`}>
      <table className={classes.table}>
        <thead>
          <tr>
            <th scope="col">Source</th>
            {periods.map((period) => (
              <th key={period} scope="col" className={classes.period}>
                {headingOf(period)}
              </th>
            ))}
            {["Footage", "Coverage", "Alerts", "Confirmed"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.source} name={nameOf(row.source)} {...row} {...{ measure, full }} />
          ))}
        </tbody>
        {rows.length > 1 && (
          <tfoot>
            <Row name="All sources" {...site} measure={measure} full={fullAmong(site.cells)} />
          </tfoot>
        )}
      </table>
    </div>
  );
}
