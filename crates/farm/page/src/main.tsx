import { render } from "preact";
import { load } from "./server";
import { App } from "./ui/App";
import "./style.css";

render(<App />, document.body);
void load();
