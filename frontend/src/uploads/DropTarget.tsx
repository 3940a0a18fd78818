import { Overlay, Paper } from "@mantine/core";
import { useFileDialog, useWindowEvent } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { CloudUpload } from "lucide-react";
import { createContext, type ReactNode } from "react";
import { useDropzone } from "react-dropzone";
import { useNavigate } from "react-router";
import { useRole } from "@/account/session";
import { queryClient } from "@/api/cache";
import { sourcesQuery } from "@/sources/queries";
import { tellFailure } from "@/ui/dialogs";
import { useShortcuts } from "@/ui/shortcuts";
import { Empty } from "@/ui/states";
import { count } from "@/ui/words";
import { camerasIn } from "./cameras";
import { needsChoices, UploadChoices } from "./UploadChoices";
import { addUploads, isActive, uploads } from "./uploads";

/** Opens the browser's chooser of files, or of a folder; null for a person who may not upload. */
export const ChooseFiles = createContext<{ files: () => void; folder: () => void } | null>(null);

/** Takes files and folders that are dropped anywhere on the page. */
export function DropTarget({ children }: { children: ReactNode }) {
  const navigate = useNavigate();
  const hasRole = useRole();
  const allowed = hasRole("reviewer");

  async function take(files: File[]) {
    const sources = await queryClient.fetchQuery(sourcesQuery);
    if (!sources.length) throw new Error("You have no source to upload to; ask an administrator for one.");
    const cameras = await camerasIn(files);
    const footage = new Set(cameras.flatMap((camera) => camera.files));
    if (!footage.size) throw new Error("There is no footage in this folder.");
    function showProgress() {
      modals.closeAll();
      void navigate("/library");
    }
    if (!needsChoices(cameras, sources)) {
      addUploads(new Map([...footage].map((file) => [file, { source: sources[0].id }])));
      return showProgress();
    }
    modals.open({
      title: `Upload ${count(footage.size, "file")}`,
      size: "lg",
      children: (
        <UploadChoices
          cameras={cameras}
          sources={sources}
          passedOver={files.length - footage.size}
          mayAddSources={hasRole("admin")}
          onStarted={showProgress}
        />
      ),
    });
  }

  const folder = useFileDialog({
    directory: true,
    resetOnOpen: true,
    onChange: (files) => files?.length && void take([...files]).catch(tellFailure),
  });

  const { getRootProps, getInputProps, isDragActive, open } = useDropzone({
    onDropAccepted: (files) => void take(files).catch(tellFailure),
    disabled: !allowed,
    noClick: true,
    noKeyboard: true,
    noPaste: true,
  });

  useShortcuts("Files", allowed ? [{ keys: ["o"], label: "Upload", run: open }] : []);
  useWindowEvent("beforeunload", (event) => uploads.get().some(isActive) && event.preventDefault());

  return (
    <div {...getRootProps({ style: { minHeight: "100dvh" }, "aria-disabled": undefined })}>
      <input {...getInputProps({ hidden: true, style: { display: "none" }, "aria-label": "Files to upload" })} />
      <ChooseFiles value={allowed ? { files: open, folder: folder.open } : null}>{children}</ChooseFiles>
      {isDragActive && (
        <Overlay fixed center backgroundOpacity={0.5} zIndex={150}>
          <Paper bd="2px dashed var(--mantine-color-anchor)" px="xl">
            <Empty icon={CloudUpload} title="Drop to analyse">
              Clips, photos or whole folders
            </Empty>
          </Paper>
        </Overlay>
      )}
    </div>
  );
}
