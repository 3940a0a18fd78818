import { Button, Group, Slider, Text } from "@mantine/core";
import { ImageOff, Plus } from "lucide-react";
import { useState } from "react";
import type { Source } from "@/api/types";
import { useRecording } from "@/library/queries";
import { LiveStage } from "@/live/LiveStage";
import { useWall } from "@/live/shots";
import { elapsed } from "@/time/format";
import { Panel } from "@/ui/Panel";
import { Picture } from "@/ui/Picture";
import { Empty, Loaded, Loading } from "@/ui/states";
import { usePaced } from "@/ui/usePaced";
import type { SourceEditor } from "./queries";
import { rectangle, type Zone, ZoneEditor } from "./ZoneEditor";

function OnFrame({ id, zones, onChange }: { id: number; zones: Zone[]; onChange?: (zones: Zone[]) => void }) {
  const [t, setT] = useState(0);
  const frame = usePaced(t);
  return (
    <Loaded query={useRecording(id)}>
      {({ name, width, height, duration }) => (
        <div style={{ maxWidth: `${(width / height) * 68}vh`, marginInline: "auto" }}>
          <ZoneEditor zones={zones} onChange={onChange} aspectRatio={width / height}>
            <Picture
              path={`/recordings/${id}/frame.jpg`}
              query={{ t: frame.current, width: 1280 }}
              alt={`A frame of ${name}`}
              ratio={width / height}
              onSettled={frame.settle}
            />
          </ZoneEditor>
          <Group mt="xs" wrap="nowrap">
            <Text size="xs" c="dimmed" maw="50%" truncate>
              {name} at {elapsed(t)}
            </Text>
            {duration > 0 && (
              <Slider
                flex={1}
                size="xs"
                color="gray"
                thumbSize={14}
                thumbLabel="Frame to draw on"
                label={null}
                max={Math.floor(duration)}
                value={t}
                onChange={setT}
              />
            )}
          </Group>
        </div>
      )}
    </Loaded>
  );
}

function OnCamera({ source, zones, onChange }: { source: Source; zones: Zone[]; onChange?: (zones: Zone[]) => void }) {
  const view = useWall({ source: source.id }).views[source.id];
  if (!view?.scene) return <Loading />;
  const aspectRatio = view.scene.width / view.scene.height;
  return (
    <div style={{ maxWidth: `${aspectRatio * 68}vh`, marginInline: "auto" }}>
      <ZoneEditor zones={zones} onChange={onChange} aspectRatio={aspectRatio}>
        <div style={{ position: "relative", aspectRatio }}>
          <LiveStage view={view} name={source.name} />
        </div>
      </ZoneEditor>
    </div>
  );
}

export function Zones({ editor: { source, save }, editable }: { editor: SourceEditor; editable: boolean }) {
  const { latest_recording, ignored_zones, camera } = source;
  const isLive = camera?.state === "live" || camera?.state === "behind";
  const onChange = (zones: Zone[]) => save({ ignored_zones: zones });
  const add = editable && (isLive || latest_recording) && (
    <Button
      size="compact-sm"
      variant="default"
      leftSection={<Plus />}
      onClick={() => onChange([...ignored_zones, rectangle([0.4, 0.4], [0.6, 0.6])])}
    >
      Add a zone
    </Button>
  );
  return (
    <Panel
      title="Zones to ignore"
      actions={add}
      about={`Faces in a zone raise no flag. ${editable ? "Drag over a poster, a screen or a staff desk, then move the corners." : ""}`}
    >
      {isLive ? (
        <OnCamera source={source} zones={ignored_zones} onChange={editable ? onChange : undefined} />
      ) : latest_recording ? (
        <OnFrame
          key={latest_recording}
          id={latest_recording}
          zones={ignored_zones}
          onChange={editable ? onChange : undefined}
        />
      ) : (
        <Empty icon={ImageOff} title="No frame to draw on yet">
          Upload a clip or a photo from this source, or set up its camera, and its picture appears here.
        </Empty>
      )}
    </Panel>
  );
}
