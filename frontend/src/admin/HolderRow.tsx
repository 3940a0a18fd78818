import { Badge, Box, Group, Text, UnstyledButton } from "@mantine/core";
import { useSources } from "@/sources/queries";
import { type Action, ActionMenu } from "@/ui/ActionMenu";
import rows from "@/ui/Rows.module.css";
import type { Rights } from "./queries";
import { ROLES } from "./RightsFields";

interface Props {
  name: string;
  /** A word beside the name, such as "Expired". */
  mark?: string | false;
  rights: Rights;
  remark: string;
  onOpen: () => void;
  actions: Action[];
}

/** A person or a key in its list. */
export function HolderRow({ name, mark, rights, remark, onOpen, actions }: Props) {
  const named = useSources().data?.filter(({ id }) => rights.sources.includes(id));
  const sources = rights.every_source ? "every source" : named?.map(({ name }) => name).join(", ") || "no source";
  return (
    <Group component="li" className={rows.row} p="sm" wrap="nowrap">
      <Group flex={1} gap={2} miw={0}>
        <Box flex="1 1 260px" miw={0}>
          <Group gap="xs" wrap="nowrap">
            <UnstyledButton className={rows.cover} onClick={onOpen} miw={0}>
              <Text span display="block" fw={500} truncate>
                {name}
              </Text>
            </UnstyledButton>
            {mark && <Badge flex="none">{mark}</Badge>}
          </Group>
          <Text size="xs" c="dimmed" lineClamp={2}>
            {ROLES[rights.role].label} · {sources}
          </Text>
        </Box>
        <Text size="xs" c="dimmed">
          {remark}
        </Text>
      </Group>
      <ActionMenu label={`Actions for ${name}`} className={rows.above} actions={actions} />
    </Group>
  );
}
