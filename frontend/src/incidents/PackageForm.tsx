import { Checkbox, Text } from "@mantine/core";
import { useState } from "react";
import { API, api, dataOf, withQuery } from "@/api/client";
import { Preparing } from "@/clips/Preparing";
import { useAnonymous } from "@/ui/anonymous";
import { Form } from "@/ui/Form";

export function PackageForm({ id }: { id: number }) {
  const anonymous = useAnonymous();
  const [originals, setOriginals] = useState(false);
  const [started, setStarted] = useState(false);
  const query = { anonymous, originals: originals && !anonymous };
  if (started) {
    return (
      <Preparing
        href={withQuery(`${API}/incidents/${id}/export.zip`, query)}
        ask={() => dataOf(api.GET("/api/v1/incidents/{id}/package/", { params: { path: { id }, query } }))}
      />
    );
  }
  return (
    <Form action="Make the package" onSubmit={() => setStarted(true)}>
      <Text size="sm">
        One ZIP with a report, {anonymous ? "clips of line drawings" : "the redacted clips"} and their checksums. Once
        it is exported, only an administrator can delete the incident or remove footage from it.
      </Text>
      {!anonymous && (
        <Checkbox
          label="Add the original files"
          description="They are not blurred, and may have sound. The audit log records that you exported them."
          checked={originals}
          onChange={({ target }) => setOriginals(target.checked)}
        />
      )}
    </Form>
  );
}
