import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Clock, CornerDownLeft } from "lucide-react";
import { type FormEvent, useRef, useState } from "react";
import { IconButton } from "@/ui/IconButton";
import { useShortcuts } from "@/ui/shortcuts";
import { secondsOf } from "./clock";
import { middleOf } from "./paint";
import { findTime } from "./queries";
import { useSite } from "./site";
import classes from "./Site.module.css";

export function GoTo() {
  const { clock, viewport, ids, closeUp, showCameras } = useSite();
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const find = useMutation({
    meta: { showsError: true },
    async mutationFn() {
      const span = viewport.get();
      const found = await findTime(text, span.start <= clock.t && clock.t <= span.end ? clock.t : middleOf(span), ids);
      if (!found.has_footage) throw new Error(`There is no footage at ${text.trim()}.`);
      return found;
    },
    onSuccess({ at, sources }) {
      closeUp(secondsOf(at));
      showCameras(sources);
      if (sources.length) clock.play();
      field.current?.blur();
    },
  });

  function onSubmit(event: FormEvent) {
    event.preventDefault();
    if (text.trim()) find.mutate();
  }

  useShortcuts("Site", [{ keys: ["g", "/"], label: "Go to a time", run: () => field.current?.focus() }]);

  return (
    <form className={classes.goTo} role="search" onSubmit={onSubmit}>
      <TextInput
        ref={field}
        size="xs"
        aria-label="Go to a time"
        placeholder="Go to 21:40, or 1 March 21:40"
        autoComplete="off"
        enterKeyHint="go"
        maxLength={60}
        leftSection={<Clock />}
        rightSection={<IconButton icon={CornerDownLeft} label="Go" type="submit" size="sm" loading={find.isPending} />}
        value={text}
        error={find.error?.message}
        errorProps={{ role: "alert" }}
        onFocus={(event) => event.target.select()}
        onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        onChange={(event) => {
          setText(event.target.value);
          find.reset();
        }}
      />
    </form>
  );
}
