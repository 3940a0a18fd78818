import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { sum } from "@/ui/numbers";
import classes from "./Lab.module.css";

/** Each cell is tinted by its share of the row: right answers in the accent colour, wrong ones in that of alerts. */
export function Confusion({ confusion: { labels, counts } }: { confusion: Schemas["Confusion"] }) {
  return (
    <table className={classes.confusion} aria-label="Confusion">
      <thead>
        <tr>
          <th scope="col">read as →</th>
          {labels.map((label) => (
            <th key={label} scope="col" title={label}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {counts.map((row, truth) => {
          const faces = sum(row);
          if (!faces) return null;
          return (
            <tr key={truth}>
              <th scope="row">
                <Expression name={labels[truth]} />
              </th>
              {row.map((number, answer) => {
                const colour = answer === truth ? "var(--mantine-color-anchor)" : "var(--mien-alert)";
                const strength = number ? 8 + (30 * number) / faces : 0;
                return (
                  <td key={answer} style={{ background: `color-mix(in srgb, ${colour} ${strength}%, transparent)` }}>
                    {number || (
                      <span aria-label="0" role="img">
                        ·
                      </span>
                    )}
                  </td>
                );
              })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
