import { Anchor, Group, Modal } from "@mantine/core";
import { useLayoutEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { Snooze } from "@/alerts/Snooze";
import type { Source } from "@/api/types";
import { count } from "@/ui/words";
import { troubleOf } from "./Health";
import { GAP, type Layout, layoutOf } from "./layout";
import classes from "./Live.module.css";
import { Monitor } from "./Monitor";
import { type LiveView, useWall } from "./shots";
import { Tile } from "./Tile";

/** Tiles that are wider than this get whole pictures. */
const WIDEST_FOR_SMALL_PICTURES = 400;

interface Shown {
  view?: LiveView;
  trouble?: string;
}

/** A picture that has stopped must never pass for the present. */
function shownOf({ views, lost }: ReturnType<typeof useWall>, id: number): Shown {
  const view = views[id];
  return lost ? { trouble: "The connection to Mien is lost." } : { view, trouble: view && troubleOf(view.camera) };
}

const urgencyOf = ({ view, trouble }: Shown) => (view?.scene?.alerts.length ? 2 : trouble ? 1 : 0);

function SourceMonitor({ source: { id, name, open_alerts }, ...shown }: Shown & { source: Source }) {
  const title = (
    <Anchor component={Link} to={`/sources/${id}`} c="inherit" inherit>
      {name}
    </Anchor>
  );
  const aside = (
    <Group gap="xs">
      {open_alerts > 0 && (
        <Anchor component={Link} to={`/?source=${id}`} inherit>
          {count(open_alerts, "open alert")}
        </Anchor>
      )}
      <Snooze source={id} size="compact-xs" />
    </Group>
  );
  return <Monitor name={name} title={title} aside={aside} {...shown} />;
}

const Enlarged = ({ source }: { source: Source }) => (
  <SourceMonitor source={source} {...shownOf(useWall({ source: source.id }), source.id)} />
);

interface Props {
  cameras: Source[];
  group?: string;
}

function Cameras({ cameras, group, layout, width }: Props & { layout: Layout; width: number }) {
  const wall = useWall({ group, small: layout.small && width / layout.columns <= WIDEST_FOR_SMALL_PICTURES });
  const [opened, open] = useState<number>();
  const enlarged = cameras.find(({ id }) => id === opened);
  const inOrder = cameras
    .map((source) => ({ source, shown: shownOf(wall, source.id) }))
    .sort((a, b) => urgencyOf(b.shown) - urgencyOf(a.shown));
  return (
    <>
      {inOrder.map(({ source, shown }) =>
        layout.small ? (
          <Tile key={source.id} id={source.id} name={source.name} onOpen={open} {...shown} />
        ) : (
          <SourceMonitor key={source.id} source={source} {...shown} />
        ),
      )}
      <Modal opened={!!enlarged} onClose={() => open(undefined)} title="Camera" size={900}>
        {enlarged && <Enlarged source={enlarged} />}
      </Modal>
    </>
  );
}

/** The width of an element, and the height from its top to the foot of the window's page. */
function useRoom() {
  const ref = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<{ width: number; height: number }>();
  useLayoutEffect(() => {
    function measure() {
      if (!ref.current) return;
      const { top, width } = ref.current.getBoundingClientRect();
      const foot = parseFloat(getComputedStyle(ref.current.closest("main") ?? document.body).paddingBottom);
      setRoom({ width, height: Math.floor(innerHeight - top - scrollY - foot) });
    }
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    addEventListener("resize", measure);
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, []);
  return [ref, room] as const;
}

/** The cameras, as large as the window lets them all be: those with an alert first, and then those that fail. */
export function Wall({ cameras, group }: Props) {
  const [ref, room] = useRoom();
  const layout = room && layoutOf(cameras.length, room.width, room.height);
  const grid = layout && {
    gridTemplateColumns: `repeat(${layout.columns}, minmax(0, 1fr))`,
    gridAutoRows: layout.rowHeight,
  };
  return (
    <div ref={ref} role="group" aria-label="Cameras" className={classes.wall} style={{ gap: GAP, ...grid }}>
      {layout && <Cameras cameras={cameras} group={group} layout={layout} width={room.width} />}
    </div>
  );
}
