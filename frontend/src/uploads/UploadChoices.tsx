import { Checkbox, Radio, Stack, Text, TextInput } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, dataOf } from "@/api/client";
import type { Source } from "@/api/types";
import { sourceOptions, useAddSource } from "@/sources/queries";
import { Form } from "@/ui/Form";
import { count } from "@/ui/words";
import { CameraLine } from "./CameraLine";
import { type Camera, type DateOrder, doubtOf, pathOf, spanOf } from "./cameras";
import { DATE_ORDERS } from "./dateOrders";
import { addUploads, isPhoto, type Route } from "./uploads";

const NEW = "new";
const UNKNOWN = "unknown";

const photosOf = (camera: Camera) => camera.files.filter(isPhoto);
const couldBeSequence = (cameras: Camera[]) => cameras.some((camera) => photosOf(camera).length > 1);

/** Whether there is anything to choose, or to be told. */
export const needsChoices = (cameras: Camera[], sources: Source[]) =>
  sources.length > 1 || couldBeSequence(cameras) || cameras.some((camera) => camera.name || doubtOf(camera));

/** The server files the members of a ZIP with several cameras, by the choices that it has just been told. */
function routesOf(cameras: Camera[], sources: number[]): Map<File, Route> {
  const routes = new Map<File, Route>();
  cameras.forEach(({ files }, n) => {
    for (const file of files) routes.set(file, { source: sources[n], byName: routes.has(file) });
  });
  return routes;
}

interface Props {
  cameras: Camera[];
  sources: Source[];
  passedOver: number;
  mayAddSources: boolean;
  onStarted: () => void;
}

export function UploadChoices({ cameras, sources, passedOver, mayAddSources, onStarted }: Props) {
  const [lastUsed, setLastUsed] = useLocalStorage({
    key: "mien-upload-source",
    defaultValue: 0,
    getInitialValueInEffect: false,
  });
  const [added, setAdded] = useState<Source[]>([]);
  const known = [...sources, ...added];
  const usual = sources.find(({ id }) => id === lastUsed) ?? sources[0];
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const mayBeNew = (camera: Camera) => mayAddSources && camera.name && !camera.source;
  const choiceFor = (camera: Camera) =>
    chosen[camera.key] ?? (mayBeNew(camera) ? NEW : String(camera.source ?? usual.id));
  const sourceFor = (camera: Camera) => known.find(({ id }) => String(id) === choiceFor(camera));
  const choose = ({ key }: Camera, source: string) => setChosen((chosen) => ({ ...chosen, [key]: source }));

  const [answer, setAnswer] = useState<DateOrder | typeof UNKNOWN | null>(null);
  const order = answer && answer !== UNKNOWN ? answer : undefined;
  const doubt = cameras.map((camera) => !sourceFor(camera)?.date_order && doubtOf(camera)).find(Boolean);

  const sequences = cameras.map(photosOf).filter((photos) => photos.length > 1);
  const nameOf = (photos: File[]) => `${pathOf(photos[0]).slice(-200)} and ${photos.length - 1} more`;
  const [asSequence, setAsSequence] = useState(false);
  const [name, setName] = useState(sequences.length === 1 ? nameOf(sequences[0]) : "");

  const adding = useAddSource();
  async function idFor(camera: Camera) {
    if (choiceFor(camera) !== NEW) return Number(choiceFor(camera));
    const source = await adding.mutateAsync({ name: String(camera.name).slice(0, 200) });
    setAdded((added) => [...added, source]);
    choose(camera, String(source.id));
    return source.id;
  }

  const accepting = useMutation({
    async mutationFn() {
      const ids: number[] = [];
      for (const camera of cameras) ids.push(await idFor(camera));
      const choices = cameras
        .map((camera, n) => ({ camera: camera.name, source: ids[n], date_order: doubtOf(camera) && order }))
        .filter(({ camera, date_order }) => camera || date_order);
      if (choices.length) await dataOf(api.POST("/api/v1/filing/choices/", { body: { choices } }));
      if (!cameras.at(-1)?.name) setLastUsed(ids[ids.length - 1]);
      const groups = asSequence ? sequences.map((files) => ({ files, name: name || nameOf(files) })) : [];
      addUploads(routesOf(cameras, ids), groups);
      onStarted();
    },
    meta: { showsError: true },
  });

  return (
    <Form action="Upload" saving={accepting} onSubmit={accepting.mutate} autoFocus>
      <Stack component="ul" aria-label="Cameras" gap="xs" m={0} p={0}>
        {cameras.map((camera) => (
          <CameraLine
            key={camera.key}
            camera={camera}
            title={camera.name ?? (cameras.length > 1 ? "Other files" : "These files")}
            span={spanOf(camera, sourceFor(camera)?.date_order ?? order, sourceFor(camera)?.clock_offset ?? 0)}
            options={[
              ...(mayBeNew(camera) ? [{ value: NEW, label: `New source “${camera.name}”` }] : []),
              ...sourceOptions(known),
            ]}
            source={choiceFor(camera)}
            onChange={(source) => choose(camera, source)}
          />
        ))}
      </Stack>
      <Text size="xs" c="dimmed">
        Each file is analysed with its source's zones and sensitivity.
        {cameras[0].name && " Mien remembers the source for each camera."}
        {passedOver > 0 &&
          ` ${count(passedOver, "file that is not footage is", "files that are not footage are")} left out.`}
      </Text>
      {doubt && (
        <Radio.Group
          label="How is this date written?"
          description={`${doubt.doubtful}. The source remembers your answer.`}
          value={answer}
          onChange={(value) => setAnswer(value as DateOrder)}
        >
          <Stack gap={6} mt={6}>
            {DATE_ORDERS.filter(({ value }) => value in doubt.spans).map((option) => (
              <Radio key={option.value} {...option} required />
            ))}
            <Radio value={UNKNOWN} label="I don't know; leave the start time empty" required />
          </Stack>
        </Radio.Group>
      )}
      {sequences.length > 0 && (
        <Checkbox
          label={sequences.length > 1 ? "Each camera's photos are one sequence" : "These photos are one sequence"}
          description="They become one recording, ordered by the time they were taken. Otherwise each photo is a separate recording. Clips are always separate."
          checked={asSequence}
          onChange={(event) => setAsSequence(event.target.checked)}
        />
      )}
      {asSequence && sequences.length === 1 && (
        <TextInput
          label="Name"
          required
          maxLength={255}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
    </Form>
  );
}
