import { Button, Paper, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { KeyRound, Pencil, Plus, Trash2, UserCheck, UserX } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { PASSWORD_ADVICE, PasswordField } from "@/account/PasswordField";
import { useSession } from "@/account/session";
import { dayAndTime } from "@/time/format";
import { confirmDeletion, tell, tellFailure } from "@/ui/dialogs";
import { Form } from "@/ui/Form";
import { MoreRows } from "@/ui/MoreRows";
import { Page } from "@/ui/Page";
import rows from "@/ui/Rows.module.css";
import { Loaded } from "@/ui/states";
import { HolderRow } from "./HolderRow";
import { offerToRevokeKeysOf } from "./keysLeft";
import { type Person, useAddPerson, useChangePerson, useDeletePerson, usePeople } from "./queries";
import { RightsFields, rightsOf, settled } from "./RightsFields";

const thenClose = { onSuccess: () => modals.closeAll() };

function NewPerson() {
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  const [rights, setRights] = useState(rightsOf());
  const add = useAddPerson();
  return (
    <Form action="Add" saving={add} onSubmit={() => add.mutate({ username, password, ...settled(rights) }, thenClose)}>
      <TextInput
        label="User name"
        autoComplete="off"
        autoCapitalize="none"
        data-autofocus
        required
        maxLength={150}
        value={username}
        onChange={({ target }) => setUsername(target.value)}
      />
      <PasswordField label="First password" description={PASSWORD_ADVICE} value={password} onText={setPassword} />
      <RightsFields rights={rights} onChange={setRights} />
    </Form>
  );
}

function RightsForm({ person }: { person: Person }) {
  const [rights, setRights] = useState(rightsOf(person));
  const change = useChangePerson(person.id, true);
  return (
    <Form action="Save" saving={change} onSubmit={() => change.mutate(settled(rights), thenClose)}>
      <RightsFields rights={rights} onChange={setRights} roleFromProvider={person.company_account} />
    </Form>
  );
}

function PasswordForm({ person }: { person: Person }) {
  const [password, setPassword] = useState("");
  const change = useChangePerson(person.id, true);
  function onSuccess() {
    modals.closeAll();
    tell(`${person.username} has a new password, and is signed out everywhere.`);
  }
  return (
    <Form action="Set password" saving={change} onSubmit={() => change.mutate({ password }, { onSuccess })}>
      <PasswordField
        label="New password"
        description={PASSWORD_ADVICE}
        data-autofocus
        value={password}
        onText={setPassword}
      />
    </Form>
  );
}

function PersonRow({ person }: { person: Person }) {
  const { id, username, active, last_login, company_account } = person;
  const isMe = useSession().data?.user?.name === username;
  const change = useChangePerson(id);
  const deletion = useDeletePerson(id);
  const navigate = useNavigate();

  const edit = () => modals.open({ title: `Rights of ${username}`, children: <RightsForm person={person} /> });
  const setPassword = () =>
    isMe
      ? navigate("/password")
      : modals.open({ title: `Password of ${username}`, children: <PasswordForm person={person} /> });
  const thenKeys = () => offerToRevokeKeysOf(username).catch(tellFailure);
  const remove = () =>
    confirmDeletion(
      `Delete ${isMe ? "your own account" : `“${username}”`}?`,
      "The account is signed out at once. Its verdicts and its entries in the audit log stay." +
        (company_account
          ? " Company sign-in will create it again if the provider still allows it. To keep this person out, suspend the account instead."
          : ""),
      // The row goes with the account, and would take a callback of `mutate` along.
      () => deletion.mutateAsync(undefined).then(isMe ? undefined : thenKeys, () => {}),
    );
  const suspension = active
    ? { label: "Suspend", icon: UserX, run: () => change.mutate({ active: false }, { onSuccess: thenKeys }) }
    : { label: "Restore", icon: UserCheck, run: () => change.mutate({ active: true }) };
  const signedIn = last_login ? `Signed in ${dayAndTime(last_login)}` : "Never signed in";

  return (
    <HolderRow
      name={username}
      mark={isMe ? "You" : !active && "Suspended"}
      rights={person}
      remark={company_account ? `Company account · ${signedIn}` : signedIn}
      onOpen={edit}
      actions={[
        { label: "Change rights", icon: Pencil, run: edit },
        ...(company_account ? [] : [{ label: "Set a new password", icon: KeyRound, run: setPassword }]),
        ...(isMe ? [] : [suspension]),
        { label: "Delete", icon: Trash2, run: remove },
      ]}
    />
  );
}

export default function PeoplePage() {
  const list = usePeople();
  const add = () => modals.open({ title: "Add a person", children: <NewPerson /> });
  const addButton = (
    <Button size="xs" variant="default" leftSection={<Plus />} onClick={add}>
      Add a person
    </Button>
  );
  return (
    <Page title="People" about="Who can sign in, and what each may see and do" actions={addButton}>
      <Paper withBorder style={{ overflow: "hidden" }}>
        <Loaded query={list}>
          {(people) => (
            <ul className={rows.rows} aria-label="People">
              {people.map((person) => (
                <PersonRow key={person.id} person={person} />
              ))}
            </ul>
          )}
        </Loaded>
        <MoreRows list={list} />
      </Paper>
    </Page>
  );
}
