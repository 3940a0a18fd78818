import { Paper, Typography } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { marked } from "marked";
import text from "../../../docs/responsible-use.md?raw";

/** The manual's page, built into the front end so that it can be read with no network. */
export default function ResponsibleUsePage() {
  useDocumentTitle("Responsible use · Mien");
  return (
    <Paper withBorder p={{ base: "md", sm: "xl" }} maw={760} mx="auto">
      <Typography dangerouslySetInnerHTML={{ __html: marked(text, { async: false }) }} />
    </Paper>
  );
}
