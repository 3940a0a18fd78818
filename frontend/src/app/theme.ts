import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.125rem" },
  radius: { md: "0.375rem", lg: "0.625rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.125rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.8125rem" } },
  },
  colors: {
    // prettier-ignore
    dark: ["#dfe3ea", "#c1c7d2", "#9ba3b2", "#747d8d", "#343a46", "#2a2f3a", "#21252e", "#191c23", "#111318", "#0b0d11"],
  },
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Badge: { defaultProps: { variant: "default", radius: "sm", tt: "none", fw: 500 } },
    InputWrapper: { defaultProps: { labelProps: { required: false } } },
    Menu: { defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } } },
    Notification: { styles: { description: { color: "var(--mantine-color-text)" } } },
    Paper: { defaultProps: { radius: "lg" } },
    Select: { defaultProps: { checkIconPosition: "right", clearButtonProps: { "aria-label": "Clear" } } },
    Tooltip: { defaultProps: { openDelay: 400, fz: "xs" } },
  },
});

/** The page's ground, and darker or lighter text than Mantine's where its own falls short of WCAG AA contrast. */
export const variables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mien-ground": "#f4f5f8",
    "--mien-alert": "#b4300f",
    "--mantine-color-text": "#1a1d24",
    "--mantine-color-dimmed": "#5b6472",
    "--mantine-color-placeholder": "#6b7482",
    "--mantine-color-error": "#b4300f",
    "--mantine-color-default-border": "#dadee5",
  },
  dark: {
    "--mien-ground": "#111318",
    "--mien-alert": "#ff9477",
    "--mantine-color-placeholder": "#9ba3b2",
    "--mantine-color-error": "#ff9477",
    "--mantine-color-anchor": "#9db1ff",
  },
});
