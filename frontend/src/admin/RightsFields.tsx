import { MultiSelect, Radio, Stack, Switch } from "@mantine/core";
import type { Role } from "@/api/types";
import { sourceOptions, useSources } from "@/sources/queries";
import type { Rights } from "./queries";

export const ROLES: Record<Role, { label: string; may: string }> = {
  viewer: { label: "Viewer", may: "Watches and exports footage and results." },
  reviewer: { label: "Reviewer", may: "Also uploads, judges, corrects and deletes." },
  analyst: { label: "Analyst", may: "Also tunes sources and uses the lab." },
  admin: { label: "Administrator", may: "Everything, on every source." },
};

export function rightsOf(holder?: Rights): Rights {
  const { role = "reviewer", every_source = true, sources = [] } = holder ?? {};
  return { role, every_source, sources };
}

/** What is sent. The form keeps the chosen sources while they do not apply, in case the person changes back. */
export const settled = (rights: Rights): Rights =>
  rights.role === "admin" || rights.every_source ? { ...rights, every_source: true, sources: [] } : rights;

interface Props {
  rights: Rights;
  onChange: (rights: Rights) => void;
  roleFromProvider?: boolean;
}

export function RightsFields({ rights, onChange, roleFromProvider }: Props) {
  const sources = useSources().data ?? [];
  const { every_source } = settled(rights);
  return (
    <>
      <Radio.Group
        label="Role"
        description={roleFromProvider && "Your company's sign-in provider sets the role at each sign-in."}
        value={rights.role}
        onChange={(role) => onChange({ ...rights, role: role as Role })}
      >
        <Stack gap={8} mt={6}>
          {Object.entries(ROLES).map(([role, { label, may }]) => (
            <Radio
              key={role}
              value={role}
              disabled={roleFromProvider}
              label={label}
              description={may}
              styles={{ description: { margin: 0 } }}
            />
          ))}
        </Stack>
      </Radio.Group>
      <Switch
        mt={4}
        label="Every source, including those added later"
        disabled={rights.role === "admin"}
        checked={every_source}
        onChange={({ target }) => onChange({ ...rights, every_source: target.checked })}
      />
      {!every_source && (
        <MultiSelect
          label="Only these sources"
          placeholder={rights.sources.length ? undefined : "None yet"}
          searchable
          hidePickedOptions
          // Below, it would cover the form's button, and a click meant for that would grant a source.
          comboboxProps={{ position: "top" }}
          data={sourceOptions(sources)}
          value={rights.sources.map(String)}
          onChange={(ids) => onChange({ ...rights, sources: ids.map(Number) })}
        />
      )}
    </>
  );
}
