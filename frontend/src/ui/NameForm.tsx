import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Form } from "./Form";

interface Props {
  initial?: string;
  placeholder?: string;
  action: string;
  pending?: boolean;
  onSubmit: (name: string) => void;
  /** Further fields. */
  children?: ReactNode;
}

export function NameForm({ initial = "", placeholder, action, pending, onSubmit, children }: Props) {
  const [name, setName] = useState(initial);
  return (
    <Form action={action} saving={{ isPending: !!pending }} onSubmit={() => onSubmit(name)}>
      <TextInput
        label="Name"
        data-autofocus
        required
        maxLength={200}
        placeholder={placeholder}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      {children}
    </Form>
  );
}
