import '@vscode/codicons/dist/codicon.css';
import { render } from 'preact';
import { App } from './app';
import { keepFocus } from './focus';
import './styles/base.css';
import './styles/header.css';
import './styles/grid.css';
import './styles/lists.css';
import './styles/pane.css';

render(<App />, document.body);
keepFocus();
