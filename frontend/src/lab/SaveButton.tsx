import { Button, type ButtonProps, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Save } from "lucide-react";
import { useNavigate } from "react-router";
import { queryClient } from "@/api/cache";
import type { Schemas } from "@/api/types";
import { NameForm } from "@/ui/NameForm";
import { labLink, useScope } from "./scope";

interface Props extends ButtonProps {
  suggestedName: string;
  save: (name: string) => Promise<Schemas["ModelVersion"]>;
}

/** Asks for a name, saves a model under it, and opens its card. */
export function SaveButton({ suggestedName, save, ...button }: Props) {
  const [opened, dialog] = useDisclosure();
  const navigate = useNavigate();
  const source = useScope();
  const saving = useMutation({
    mutationFn: save,
    async onSuccess({ id }) {
      await queryClient.resetQueries({ queryKey: ["lab", "models"] });
      await navigate(`${labLink("use", source)}&model=${id}`);
    },
  });
  return (
    <>
      <Button size="xs" leftSection={<Save />} loading={saving.isPending} onClick={dialog.open} {...button}>
        Save as a model
      </Button>
      <Modal opened={opened} onClose={dialog.close} title="Save as a model">
        <Text size="sm" c="dimmed" mb="xs">
          A saved model never changes. If you use the same name again, it is saved as a new version.
        </Text>
        <NameForm initial={suggestedName} action="Save" pending={saving.isPending} onSubmit={saving.mutate} />
      </Modal>
    </>
  );
}
