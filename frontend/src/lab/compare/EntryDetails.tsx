import { Text, Title } from "@mantine/core";
import { api, dataOf } from "@/api/client";
import { Expression } from "@/faces/Expression";
import { Panel } from "@/ui/Panel";
import { count } from "@/ui/words";
import { Confusion } from "../Confusion";
import classes from "../Lab.module.css";
import { SaveButton } from "../SaveButton";
import { finePercent, interval } from "../words";
import { PoseSweep } from "./PoseSweep";
import type { Entry } from "./queries";

const FIGURES = ["precision", "recall", "specificity", "f1"] as const;

export function EntryDetails({ entry: { name, model, recipe, quality, sweep } }: { entry: Entry }) {
  const save = recipe && model && (
    <SaveButton
      key={model}
      suggestedName={name}
      save={(name) => dataOf(api.POST("/api/v1/lab/models/", { body: { name, draft: model } }))}
    />
  );
  return (
    <Panel title={name} actions={save} h="100%">
      <Confusion confusion={quality.confusion} />
      <table className={classes.figures} aria-label="By expression" style={{ marginBlock: 12 }}>
        <thead>
          <tr>
            <td />
            {[...FIGURES.map((figure) => figure.replace("f1", "F1")), "AUC"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {quality.classes.map((row) => (
            <tr key={row.label}>
              <th scope="row">
                <Expression name={row.label} />
              </th>
              {FIGURES.map((figure) => (
                <td key={figure} title={interval(row[figure])}>
                  {finePercent(row[figure].value)}
                </td>
              ))}
              <td>{row.auc?.toFixed(2) ?? "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Title order={3}>Pose sweep</Title>
      <Text size="xs" c="dimmed">
        Accuracy as {count(sweep.faces, "held-out face")} are turned away from the camera.
      </Text>
      <PoseSweep sweep={sweep} />
    </Panel>
  );
}
