// The Battle tab: its hours, its rules and its sides.

import { h } from "../../vendor/preact.module.js";
import { advice, formOf, labelled, more, named, textBox } from "../forms.js";
import { edit, mapping, namesIn, state, update, WORDS } from "../store.js";

/** What a side and a headquarters may both say. */
export const staffFields = (form) => [
  form.word("doctrine", "Doctrine", named(WORDS.Doctrine)),
  form.value("break_point", "Break point"),
  form.value("aides", "ADCs"),
  form.value("staff_time", "Staff time"),
  form.value("order_delay", "Order delay"),
  form.value("report_delay", "Report delay"),
  form.value("reaction_time", "Reaction time"),
  form.value("courier_speed", "Courier speed"),
  form.value("courier_loss", "Courier loss"),
];

function sideForm(side, n) {
  const current = () => namesIn("sides")[n];
  const form = formOf(mapping(state.view.data.sides[side]), () => ["sides", current()]);
  const rename = (to) => edit(() => ({ do: "rename", section: "sides", name: current(), to }));
  return h(
    "section",
    { class: "side", style: { borderColor: state.view.colours[side] } },
    labelled(`Side ${n + 1}`, textBox(side, rename)),
    form.name("supply", "Supply from", { list: "places", placeholder: "always in supply" }),
    more(
      staffFields(form),
      form.value("turnout", "Turnout"),
      form.value("effectiveness", "Effectiveness"),
    ),
  );
}

function locate(text) {
  const [lon, lat, extra] = text.split(/[,;\s]+/).map(Number);
  if (Number.isFinite(lon + lat) && extra === undefined) edit({ do: "locate", lon, lat });
  else update({ notice: "Give a longitude and a latitude, such as 11.5, 50.95." });
}

export function battleTab() {
  const { data, crs, is_blank: isBlank } = state.view;
  const form = formOf(data, () => []);
  return h(
    "div",
    { class: "scrolled" },
    form.text("name", "Title"),
    form.text("date", "Date", { placeholder: "such as 14 October 1806" }),
    form.value("start", "Start"),
    form.value("end", "End"),
    form.word("weather", "Weather", WORDS.Weather, "(clear)"),
    form.word("rules", "Rules", named(WORDS.Rules), "(the default)"),
    isBlank
      ? [
          labelled("On the earth at", textBox("", locate, { placeholder: "longitude, latitude" })),
          advice(
            "Say this before you draw, if the map is to go into a GIS. Otherwise it is in plain metres.",
          ),
        ]
      : advice(`Positions are written in ${crs ?? "plain metres"}.`),
    namesIn("sides").map(sideForm),
  );
}
