import { Group, Kbd, Modal, Stack, Text, Title } from "@mantine/core";
import { offeredShortcuts } from "@/ui/shortcuts";
import { useStore } from "@/ui/store";
import { capitalised } from "@/ui/words";

const NAMES: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

export function ShortcutHelp({ opened, onClose }: { opened: boolean; onClose: () => void }) {
  const groups = useStore(offeredShortcuts).filter(({ shortcuts }) => shortcuts.length);
  return (
    <Modal opened={opened} onClose={onClose} title="Keyboard shortcuts" size={groups.length > 2 ? 860 : "lg"}>
      <div style={{ columns: "240px", columnGap: 32 }}>
        {groups.map(({ title, shortcuts }) => (
          <Stack key={title} gap={4} pb="md" style={{ breakInside: "avoid" }}>
            <Title order={3}>{title}</Title>
            {shortcuts.map(({ keys, label }) => (
              <Group key={label} gap={4} wrap="nowrap">
                <Text size="sm" flex={1}>
                  {label}
                </Text>
                {keys.map((key) => (
                  <Kbd key={key}>{NAMES[key] ?? capitalised(key)}</Kbd>
                ))}
              </Group>
            ))}
          </Stack>
        ))}
      </div>
    </Modal>
  );
}
