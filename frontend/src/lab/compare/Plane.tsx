import { Button, Group, NumberInput, Stack, Text, TextInput } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import { type FormEvent, type MouseEvent, useState } from "react";
import type { Schemas } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { DIMMED, LINE, TEXT } from "@/ui/chart";
import { Panel } from "@/ui/Panel";
import { pointerIn } from "@/ui/useCanvas";
import classes from "../Lab.module.css";

// The plane from −1 to 1, with a margin, in units of about a pixel.
const [UNIT, HALF] = [170, 200];
const at = (valence: number, arousal: number) => `translate(${valence * UNIT} ${-arousal * UNIT})`;

interface Props {
  plane: Schemas["Plane"];
  /** Without it, no expression can be placed. */
  onPlace?: (expression: Schemas["PlacedExpression"]) => void;
}

/** Where kriging puts the held-out faces, and how unsure it is of each. */
export function Plane({ plane: { faces, expressions, hurst }, onPlace }: Props) {
  const { colourOf } = useVocabulary();
  const [name, setName] = useState("");
  const [place, setPlace] = useState<(number | string)[]>([0.6, 0.6]);
  const [valence, arousal] = place.map(Number);

  function point(event: MouseEvent) {
    const { x, y, width, height } = pointerIn(event);
    setPlace(
      [x / width - 0.5, 0.5 - y / height].map((share) => clamp(Math.round((share * 200 * HALF) / UNIT) / 100, -1, 1)),
    );
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    onPlace?.({ name, valence, arousal });
  }

  return (
    <Panel
      title="Valence and arousal"
      about={`Each held-out face, with an ellipse of one standard deviation, takes the nearest expression. The Hurst parameter is ${hurst.toFixed(2)}.`}
    >
      <div className={classes.halves}>
        <svg
          viewBox={`${-HALF} ${-HALF} ${2 * HALF} ${2 * HALF}`}
          role="img"
          aria-label="The plane of valence and arousal"
          cursor={onPlace && "crosshair"}
          style={{ maxWidth: 440, margin: "0 auto" }}
          onClick={point}
        >
          <path
            d={`M${-UNIT} 0H${UNIT}M0 ${-UNIT}V${UNIT}M${-UNIT} ${-UNIT}H${UNIT}V${UNIT}H${-UNIT}z`}
            fill="none"
            stroke={LINE}
          />
          <text {...TEXT} y={UNIT + 16} textAnchor="middle">
            unpleasant ← valence → pleasant
          </text>
          <text {...TEXT} y={-UNIT - 10} transform="rotate(-90)" textAnchor="middle">
            calm ← arousal → aroused
          </text>
          {faces.map(({ label, place: [x, y], spread: [long, short], angle }, index) => (
            <g key={index} transform={`${at(x, y)} rotate(${-angle})`} fill={colourOf(label)}>
              <ellipse rx={long * UNIT} ry={Math.max(short * UNIT, 1)} opacity={Math.min(0.12, 1.2 / faces.length)} />
              <circle r={3} />
            </g>
          ))}
          {expressions.map(({ name, valence, arousal }) => (
            <g key={name} transform={at(valence, arousal)}>
              <circle r={6} fill={colourOf(name)} stroke="var(--mantine-color-text)" strokeWidth={1.5} />
              <text y={-11} textAnchor="middle" fontSize={12} fontWeight={600} fill="var(--mantine-color-text)">
                {name}
              </text>
            </g>
          ))}
          {onPlace && (
            <circle
              transform={at(valence, arousal)}
              r={7}
              fill="none"
              stroke={DIMMED}
              strokeWidth={2}
              strokeDasharray="3 2"
            />
          )}
        </svg>
        {onPlace && (
          <Stack component="form" gap="xs" maw={360} onSubmit={submit}>
            <Text size="sm">
              Click the plane to place a new expression. It needs no examples: faces that land nearest to it take its
              name.
            </Text>
            <TextInput
              label="New expression"
              placeholder="awe"
              required
              maxLength={40}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            <Group grow>
              {["Valence", "Arousal"].map((label, axis) => (
                <NumberInput
                  key={label}
                  label={label}
                  min={-1}
                  max={1}
                  step={0.05}
                  value={place[axis]}
                  onChange={(value) => setPlace(place.with(axis, value))}
                />
              ))}
            </Group>
            <Button type="submit" variant="default">
              Place it
            </Button>
          </Stack>
        )}
      </div>
    </Panel>
  );
}
