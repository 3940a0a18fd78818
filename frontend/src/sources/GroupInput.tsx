import { TextInput } from "@mantine/core";
import { useId } from "react";
import { useGroups } from "./queries";

export function GroupInput({ value, onChange }: { value: string; onChange: (group: string) => void }) {
  const list = useId();
  return (
    <>
      <TextInput
        label="Group"
        placeholder="Such as a building or a floor"
        maxLength={100}
        list={list}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={list}>
        {useGroups().map((group) => (
          <option key={group} value={group} />
        ))}
      </datalist>
    </>
  );
}
