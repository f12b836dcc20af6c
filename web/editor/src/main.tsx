import { render } from "preact";
import "./styles/base.css";

render(<h1>Attacca</h1>, document.body);
