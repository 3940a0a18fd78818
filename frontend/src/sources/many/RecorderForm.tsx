import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { type ChangeEvent, useState } from "react";
import type { Schemas } from "@/api/types";
import { Form } from "@/ui/Form";
import { GroupInput } from "../GroupInput";
import { type Proposal, useRecorderPreview } from "./queries";

type Recorder = Required<Schemas["RecorderRequest"]>;

const MAKES = [
  { value: "hikvision", label: "Hikvision" },
  { value: "dahua", label: "Dahua" },
];
const STREAMS = [
  { value: "main", label: "Main" },
  { value: "sub", label: "Smaller (less work, but smaller faces)" },
];
const VERBATIM = { autoComplete: "off", autoCapitalize: "none", spellCheck: false };

export function RecorderForm({ onPreview }: { onPreview: (cameras: Proposal[]) => void }) {
  const [recorder, setRecorder] = useState<Recorder>({
    make: "hikvision",
    address: "",
    user: "",
    password: "",
    channels: "",
    stream: "main",
    name: "Camera",
    group: "",
  });
  const preview = useRecorderPreview();
  const bound = (name: keyof Recorder) => ({
    value: recorder[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setRecorder({ ...recorder, [name]: target.value }),
  });
  return (
    <Form action="Preview" saving={preview} onSubmit={() => preview.mutate(recorder, { onSuccess: onPreview })}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="sm">
        <NativeSelect label="Make" data={MAKES} {...bound("make")} />
        <TextInput label="Recorder's address" placeholder="192.168.1.20" required {...VERBATIM} {...bound("address")} />
        <TextInput label="User name" {...VERBATIM} {...bound("user")} />
        <TextInput label="Password" type="password" autoComplete="new-password" {...bound("password")} />
        <TextInput label="Channels" placeholder="1-16, 20" required {...bound("channels")} />
        <NativeSelect label="Stream" data={STREAMS} {...bound("stream")} />
        <TextInput label="Name before each number" required maxLength={190} {...bound("name")} />
        <GroupInput value={recorder.group} onChange={(group) => setRecorder({ ...recorder, group })} />
      </SimpleGrid>
    </Form>
  );
}
