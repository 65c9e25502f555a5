import { readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const { version } = read("../package.json");
const SOCIAL_SITES = read("../src/default-sites.json").map((domain) => `https://*.${domain}/*`);
const THIS_COMPUTER = ["http://localhost/*", "http://127.0.0.1/*"];

export const ICON_SIZES = [16, 32, 48, 128];
const icons = Object.fromEntries(ICON_SIZES.map((size) => [size, `icon-${size}.png`]));

const common = {
  manifest_version: 3,
  name: "Tonedown",
  version,
  description:
    "Underlines hateful words as you type and suggests milder ones, on a server you choose.",
  icons,
  action: { default_popup: "popup.html", default_icon: icons },
  options_ui: { page: "options.html", open_in_tab: true },
  permissions: ["activeTab", "scripting", "storage"],
  host_permissions: [...SOCIAL_SITES, ...THIS_COMPUTER],
  optional_host_permissions: ["https://*/*", "http://*/*"],
  content_scripts: [
    {
      matches: SOCIAL_SITES,
      js: ["content.js"],
      all_frames: true,
      match_origin_as_fallback: true,
      run_at: "document_start",
    },
    { matches: THIS_COMPUTER, js: ["pairing.js"], run_at: "document_start" },
  ],
  // Firefox's default policy would turn ws:// into wss://, even on loopback.
  content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
};

export const manifests = {
  chrome: {
    ...common,
    minimum_chrome_version: "126",
    background: { service_worker: "background.js" },
  },
  firefox: {
    ...common,
    background: { scripts: ["background.js"] },
    browser_specific_settings: {
      gecko: {
        id: "{6f1d6c1e-7b0a-4f43-9a55-2c8e5d0b7a14}",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["websiteContent", "personalCommunications"] },
      },
    },
  },
};
