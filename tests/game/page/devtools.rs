//! Looking inside a page, through Chromium's DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::support::PATIENCE;

pub struct DevTools {
    requests: ChildStdin,
    replies: Receiver<Value>,
    /// The session of the tab that is being looked at.
    session: Value,
}

impl DevTools {
    pub fn new(requests: ChildStdin, replies: ChildStdout) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let messages = BufReader::new(replies).split(0).map_while(Result::ok);
            let messages = messages.map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
            // The others are events, which nothing here needs.
            messages
                .filter(|message| message["id"].is_number())
                .try_for_each(|reply| sender.send(reply))
        });
        Self {
            requests,
            replies: receiver,
            session: Value::Null,
        }
    }

    /// Calls `method` on the tab that is being looked at, or on the browser if there is none.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.requests, "{request}\0").unwrap();
        let mut reply = self.replies.recv_timeout(PATIENCE).expect(method);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    /// Opens a blank tab, and looks at it. Returns its id.
    pub fn new_tab(&mut self) -> Value {
        self.session = Value::Null;
        let tab =
            self.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        self.look_at(&tab);
        tab
    }

    /// Brings `tab` to the front, and looks at it.
    pub fn look_at(&mut self, tab: &Value) {
        self.session = Value::Null;
        let params = json!({"targetId": tab, "flatten": true});
        self.session = self.call("Target.attachToTarget", params)["sessionId"].take();
        self.call("Page.enable", json!({}));
        self.call("Page.bringToFront", json!({}));
    }

    /// Runs the body of an async function. It does not count as a gesture, so it starts no sound.
    pub fn run(&mut self, script: &str) -> Value {
        let params = json!({
            "expression": format!("(async () => {{ {script} }})()"),
            "awaitPromise": true,
            "returnByValue": true,
            "userGesture": false,
        });
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome["exceptionDetails"].is_null(), "{outcome}");
        outcome["result"]["value"].take()
    }
}
