import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { Cctv, Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { Expression } from "@/faces/Expression";
import { dayAndTime } from "@/time/format";
import { useAnonymous, useDownload } from "@/ui/anonymous";
import { askFirst } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { total } from "@/ui/numbers";
import { Panel } from "@/ui/Panel";
import { count } from "@/ui/words";
import { Accuracy } from "../Accuracy";
import { Confusion } from "../Confusion";
import { Hyperplanes } from "../Hyperplanes";
import classes from "../Lab.module.css";
import { Tree } from "../Tree";
import { AssignButton } from "./AssignButton";
import { type Model, useRetire } from "./queries";

function Actions({ model: { id, title, holds_examples } }: { model: Model }) {
  const download = useDownload()(`/lab/models/${id}/model.mien`);
  const withheld = useAnonymous() && holds_examples;
  const retire = useRetire(id);
  return (
    <>
      <IconButton
        icon={Trash2}
        label="Retire"
        onClick={() =>
          askFirst(
            `Retire ${title}?`,
            "Its file is deleted for good. Its card, and the results that it gave, stay.",
            "Retire",
            retire.mutate,
          )
        }
      />
      {!withheld && (
        <Button size="xs" variant="default" leftSection={<Download />} {...download}>
          Export
        </Button>
      )}
      <AssignButton model={id} name={title} leftSection={<Cctv />}>
        Assign to a source
      </AssignButton>
    </>
  );
}

export function Card({ model }: { model: Model }) {
  const { title, by, created_at, retired_at, holds_examples, card } = model;
  const { origin, learned, quality, baseline, tree } = card;
  const [line, setLine] = useState(0);
  return (
    <Panel
      title={title}
      about={`${origin}. Saved by ${by}, ${dayAndTime(created_at)}.`}
      actions={!retired_at && <Actions model={model} />}
    >
      <Stack gap="md">
        {retired_at && <Text size="sm">Retired on {dayAndTime(retired_at)}. Its file is deleted.</Text>}
        {holds_examples && !retired_at && (
          <Text size="sm">
            This model stores measurements of individual faces. It is retired when any of its examples is deleted.
          </Text>
        )}
        <div className={classes.halves}>
          {quality ? (
            <div>
              <Title order={3} mb={6}>
                On {count(quality.faces, "held-out example")}
              </Title>
              <Accuracy quality={quality} baseline={baseline} />
              <Confusion confusion={quality.confusion} />
            </div>
          ) : (
            <Text size="sm">
              It has not been measured here. Add it under Compare to see how it reads your examples.
            </Text>
          )}
          <Stack gap="sm">
            {total(learned) > 0 && (
              <div>
                <Title order={3}>Learned from {count(total(learned), "example")}</Title>
                <Group gap="2px 12px" fz="xs" mt={4}>
                  {Object.entries(learned).map(([label, number]) => (
                    <span key={label}>
                      <Expression name={label} /> {number.toLocaleString()}
                    </span>
                  ))}
                </Group>
              </div>
            )}
            {tree && (
              <div>
                <Title order={3}>Hyperplane of line {line + 1}</Title>
                <Hyperplanes key={line} tree={tree} line={line} />
              </div>
            )}
          </Stack>
        </div>
        {tree && <Tree tree={tree} line={line} onLine={setLine} />}
      </Stack>
    </Panel>
  );
}
