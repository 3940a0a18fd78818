import { Paper } from "@mantine/core";
import { SearchX } from "lucide-react";
import { useCallback, useState } from "react";
import { useRole } from "@/account/session";
import { useSources } from "@/sources/queries";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { useShortcuts } from "@/ui/shortcuts";
import { Empty, Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { count } from "@/ui/words";
import { UploadList } from "@/uploads/UploadList";
import { FilterBar, FILTERS } from "./FilterBar";
import { FirstSteps } from "./FirstSteps";
import { useRecordings } from "./queries";
import { RecordingRow } from "./RecordingRow";
import { SelectionBar } from "./SelectionBar";

function moveFocus(by: number) {
  const links = [...document.querySelectorAll<HTMLElement>("[data-recording]")];
  links[links.findIndex((link) => link === document.activeElement) + by]?.focus();
}

export default function LibraryPage() {
  const [address] = useAddress();
  const filters = FILTERS.filter((name) => address[name]);
  const list = useRecordings(Object.fromEntries(filters.map((name) => [name, address[name]])));
  const total = useSources().data?.reduce((sum, source) => sum + source.recordings, 0);
  const canAct = useRole()("reviewer");
  const [ticked, setTicked] = useState<number[]>([]);
  const toggle = useCallback(
    (id: number) => setTicked((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    [setTicked],
  );

  useShortcuts("Library", [
    { keys: ["j"], label: "Next recording", run: () => moveFocus(1), repeats: true },
    { keys: ["k"], label: "Previous recording", run: () => moveFocus(-1), repeats: true },
    {
      keys: ["x"],
      label: "Select it",
      run: ({ target }) => canAct && toggle(Number((target as HTMLElement).dataset.recording)),
    },
  ]);

  return (
    <Page title="Library" about={total ? count(total, "recording") : "Every clip and photo that Mien has analysed"}>
      <FilterBar />
      <UploadList />
      <Paper withBorder style={{ overflow: "clip" }}>
        <Loaded query={list}>
          {(shown) => {
            if (!shown.length && !filters.length) return <FirstSteps />;
            if (!shown.length) {
              return (
                <Empty icon={SearchX} title="No recording matches">
                  Try other words, or clear the filters.
                </Empty>
              );
            }
            return (
              <>
                {canAct && (
                  <SelectionBar
                    shown={shown}
                    selected={shown.filter(({ id }) => ticked.includes(id))}
                    onSelect={setTicked}
                  />
                )}
                <ul className={rows.rows} aria-label="Recordings">
                  {shown.map((recording) => (
                    <RecordingRow
                      key={recording.id}
                      recording={recording}
                      selected={ticked.includes(recording.id)}
                      onToggle={toggle}
                    />
                  ))}
                </ul>
                <MoreRows list={list} />
              </>
            );
          }}
        </Loaded>
      </Paper>
    </Page>
  );
}
