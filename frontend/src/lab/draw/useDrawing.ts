import { useLocalStorage } from "@mantine/hooks";
import { keepPreviousData, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useSession } from "@/account/session";
import { queryClient } from "@/api/cache";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useScope } from "../scope";
import { type Anchors, anchorsOf, carrier, type Line } from "./carrying";
import type { Point } from "./geometry";

const STEPS_KEPT = 100;
const CARRIED =
  "The examples have changed, and your lines were carried over to the new map. Check them before you save.";
const LEFT_BEHIND = "Your earlier lines could not be carried over, because the examples that they separated are gone.";

const drawingQuery = (map: number, lines: Line[]) =>
  queryOptions({
    queryKey: ["lab", "drawing", map, lines],
    queryFn: () =>
      lines.length ? dataOf(api.POST("/api/v1/lab/maps/{id}/drawing/", { ...byId(map), body: { lines } })) : null,
    staleTime: Infinity,
  });

interface Kept {
  map: number;
  anchors: Anchors;
  steps: Line[][];
}

/** Each step of a drawing. Any change to the examples makes a new map, to which the steps are carried over. */
function useSteps(map: Schemas["Map"]) {
  const source = useScope();
  const author = useSession().data?.user?.name;
  const [kept, keep] = useLocalStorage<Kept | null>({
    key: `mien-drawing-${author}-${map.space}-${map.example ? source : ""}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });

  function stepsOf(kept: Kept | null): Line[][] {
    if (!kept || kept.map === map.id) return kept?.steps ?? [];
    const carry = carrier(kept.anchors, map);
    return carry ? kept.steps.map((lines) => lines.map(carry)) : [];
  }

  const steps = stepsOf(kept);
  const setSteps = (change: (steps: Line[][]) => Line[][]) =>
    keep((kept) => ({ map: map.id, anchors: anchorsOf(map), steps: change(stepsOf(kept)) }));
  const wasDrawnElsewhere = kept?.map !== map.id && !!kept?.steps.at(-1)?.length;
  return { steps, setSteps, notice: wasDrawnElsewhere && (steps.length ? CARRIED : LEFT_BEHIND) };
}

/** The lines on a map, and what they come to. A change counts once the server has made a tree of it. */
export function useDrawing(laidOut: Schemas["Map"]) {
  const map = laidOut.id;
  const { steps, setSteps, notice } = useSteps(laidOut);
  const accepted = steps.at(-1) ?? [];
  const result = useQuery({ ...drawingQuery(map, accepted), placeholderData: keepPreviousData });

  const change = useMutation({
    scope: { id: `drawing ${map}` },
    meta: { showsError: true },
    async mutationFn(wanted: Line[] | "suggestion") {
      const suggest = () =>
        dataOf(api.POST("/api/v1/lab/maps/{id}/suggestion/", { ...byId(map), body: { lines: accepted } }));
      const lines = wanted === "suggestion" ? [...accepted, await suggest()] : wanted;
      const drawing = await queryClient.fetchQuery(drawingQuery(map, lines));
      // Each line keeps its place in the tree from now on, wherever it or another is dragged.
      const placed = lines.map(({ points }, line) => ({
        points,
        node: drawing?.tree.find(({ split }) => split?.line === line)?.node,
      }));
      queryClient.setQueryData(drawingQuery(map, placed).queryKey, drawing);
      return placed;
    },
    onSuccess: (placed) => setSteps((steps) => [...steps.slice(-STEPS_KEPT), placed]),
  });

  const busy = change.isPending;
  const lines = busy && change.variables !== "suggestion" ? change.variables : accepted;
  return {
    lines,
    busy,
    notice,
    drawing: result.data ?? null,
    error: change.error ?? result.error,
    canUndo: steps.length > 0 && !busy,
    add: (points: Point[]) => change.mutate([...lines, { points }]),
    move: (line: number, points: Point[]) => change.mutate(lines.with(line, { ...lines[line], points })),
    suggest: () => busy || change.mutate("suggestion"),
    clear: () => change.mutate([]),
    undo() {
      if (busy) return;
      change.reset();
      setSteps((steps) => steps.slice(0, -1));
    },
  };
}

export type Sketch = ReturnType<typeof useDrawing>;
