import { Button } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Film, ScanFace } from "lucide-react";
import { type ReactNode, useState } from "react";
import { API, api, byId, dataOf } from "@/api/client";
import type { Flag, Recording } from "@/api/types";
import { useRecording } from "@/library/queries";
import { isAnonymous, useDownload } from "@/ui/anonymous";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/states";
import { type Clip, ClipEditor } from "./ClipEditor";
import { Preparing } from "./Preparing";

interface Purpose {
  recording: number;
  load: () => Promise<Clip> | Clip;
  action: string;
  /** Returns what the dialog shows next, or nothing to close it. */
  submit: (clip: Clip) => Promise<ReactNode>;
}

function ClipForm({ recording, first, purpose }: { recording: Recording; first: Clip; purpose: Purpose }) {
  const [clip, setClip] = useState(first);
  const saving = useMutation({
    mutationFn: () => purpose.submit(clip),
    meta: { showsError: true },
    onSuccess: (next) => next || modals.closeAll(),
  });
  return (
    saving.data ?? (
      <Form action={purpose.action} saving={saving} onSubmit={saving.mutate}>
        <ClipEditor recording={recording} clip={clip} onChange={setClip} />
      </Form>
    )
  );
}

function ClipDialog({ purpose, name }: { purpose: Purpose; name: number }) {
  const footage = useRecording(purpose.recording);
  const clip = useQuery({ queryKey: ["clip", name], queryFn: purpose.load, gcTime: 0 });
  return (
    <Loaded query={footage}>
      {(recording) => (
        <Loaded query={clip}>{(first) => <ClipForm recording={recording} first={first} purpose={purpose} />}</Loaded>
      )}
    </Loaded>
  );
}

export function editClip(title: string, purpose: Purpose) {
  modals.open({ title, size: 860, children: <ClipDialog purpose={purpose} name={Date.now()} /> });
}

/** Opens the preview of a span, from which it is exported. */
export function exportClip(recording: number, load: Purpose["load"]) {
  async function submit(clip: Clip) {
    const body = { ...clip, anonymous: isAnonymous() };
    const { id } = await dataOf(api.POST("/api/v1/recordings/{id}/clips/", { ...byId(recording), body }));
    return (
      <Preparing href={`${API}/clips/${id}/clip.mp4`} ask={() => dataOf(api.GET("/api/v1/clips/{id}/", byId(id)))} />
    );
  }
  editClip("Export a redacted clip", { recording, load, action: "Export", submit });
}

export function ExportClipButton({ flag }: { flag: Flag }) {
  const download = useDownload();
  return (
    <Button {...download(`/flags/${flag.id}/clip.mp4`)} variant="default" size="xs" leftSection={<Film />}>
      Export clip
    </Button>
  );
}

export function PreviewClipButton({ flag }: { flag: Flag }) {
  const open = () => exportClip(flag.recording, () => dataOf(api.GET("/api/v1/flags/{id}/clip/", byId(flag.id))));
  return (
    <Button variant="default" size="xs" leftSection={<ScanFace />} onClick={open}>
      Choose who to blur
    </Button>
  );
}
