import { Button, type ButtonProps, Modal, Select, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/types";
import { sourceOptions, useSources } from "@/sources/queries";
import { tell } from "@/ui/dialogs";
import { Loaded } from "@/ui/states";
import classes from "../Lab.module.css";
import { useScope } from "../scope";
import { finePercent } from "../words";
import { useAssign, useDifference } from "./queries";

function figuresOf(quality: Schemas["Quality"]): [string, number | null][] {
  return [
    ["Accuracy", quality.accuracy.value],
    ["Balanced accuracy", quality.balanced_accuracy.value],
    ...quality.classes.map(({ label, recall }): [string, number | null] => [`Recall of ${label}`, recall.value]),
  ];
}

function Figures({ difference: { present, proposed } }: { difference: Schemas["Difference"] }) {
  if (!present.quality || !proposed.quality) return null;
  const [now, then] = [present.quality, proposed.quality].map((quality) => new Map(figuresOf(quality)));
  return (
    <table className={classes.figures} aria-label="Difference">
      <thead>
        <tr>
          <td />
          {[`Now: ${present.name}`, proposed.name].map((heading) => (
            <th key={heading} scope="col" style={{ whiteSpace: "normal" }}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...new Set([...now.keys(), ...then.keys()])].map((name) => {
          const [before, after] = [now.get(name) ?? null, then.get(name) ?? null];
          const falls = before !== null && after !== null && after < before;
          return (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{finePercent(before)}</td>
              <td style={falls ? { color: "var(--mien-alert)" } : undefined}>
                {falls && "↓ "}
                {finePercent(after)}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

interface Choice {
  /** Null for the default. */
  model: number | null;
  source?: number;
}

function AssignForm({ model, source: first, onDone }: Choice & { onDone: () => void }) {
  const sources = useSources().data ?? [];
  const scope = useScope();
  const [source, setSource] = useState(first ?? scope ?? sources[0].id);
  const assign = useAssign(source);

  function onSuccess({ title }: Schemas["SourceModel"]) {
    tell(`New analyses of this source use ${title}.`);
    onDone();
  }

  return (
    <Stack gap="sm">
      <Select
        label="Source"
        allowDeselect={false}
        data={sourceOptions(sources)}
        value={String(source)}
        onChange={(id) => setSource(Number(id))}
      />
      <Loaded query={useDifference(source, model)}>
        {(difference) => {
          const confirmed = difference.needs_confirming;
          return (
            <>
              <Text size="sm" fw={600} c={confirmed ? "var(--mien-alert)" : undefined}>
                {difference.sentence}
              </Text>
              <Figures difference={difference} />
              <Text size="xs" c="dimmed">
                Recordings keep their results until they are analysed again. You can go back at any time.
              </Text>
              <Button
                color={confirmed ? "red.9" : undefined}
                loading={assign.isPending}
                onClick={() => assign.mutate({ model, confirmed }, { onSuccess })}
              >
                {confirmed ? "Assign it anyway" : "Assign it"}
              </Button>
            </>
          );
        }}
      </Loaded>
    </Stack>
  );
}

/** Shows what a model would change for a source, and then assigns it. */
export function AssignButton({
  model,
  source,
  name,
  children,
  ...button
}: Choice & ButtonProps & { name: string; children: ReactNode }) {
  const [opened, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" onClick={dialog.open} {...button}>
        {children}
      </Button>
      <Modal opened={opened} onClose={dialog.close} title={`Assign ${name}`}>
        <AssignForm model={model} source={source} onDone={dialog.close} />
      </Modal>
    </>
  );
}
