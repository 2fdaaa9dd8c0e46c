//! A playback stream on a server that speaks PulseAudio's protocol, as PipeWire also does.

use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Poll};
use std::time::Duration;

use octant_sound::SAMPLE_RATE;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{Client, ClientError, PlaybackSource, PlaybackStream};

use crate::SharedQueue;

/// The bytes that the server and the device hold between them: 30 ms.
const LATENCY_BYTES: u32 = 2 * SAMPLE_RATE * 30 / 1000;
const TIMEOUT: Duration = Duration::from_secs(3);

pub struct Connection {
    _stream: PlaybackStream,
    _client: Client,
}

impl Connection {
    /// The error is the cause in words.
    pub fn open(queue: SharedQueue) -> Result<Self, String> {
        // The library waits for ever for a server that has hung.
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(Self::connect(queue)).ok());
        match receiver.recv_timeout(TIMEOUT) {
            Ok(Ok(connection)) => Ok(connection),
            Ok(Err(ClientError::ServerUnavailable)) => {
                Err("no PulseAudio or PipeWire server is running".to_owned())
            }
            Ok(Err(ClientError::Io(error))) => {
                Err(format!("cannot reach the sound server: {error}"))
            }
            Ok(Err(error)) => Err(format!("the sound server gave no device to play on ({error})")),
            Err(_) => Err("the sound server does not answer".to_owned()),
        }
    }

    fn connect(queue: SharedQueue) -> Result<Self, ClientError> {
        let client = Client::from_env(c"Octant")?;
        let format = SampleFormat::S16Le;
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format, channels: 1, sample_rate: SAMPLE_RATE },
            channel_map: ChannelMap::mono(),
            buffer_attr: BufferAttr { target_length: LATENCY_BYTES, ..BufferAttr::default() },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            ..PlaybackStreamParams::default()
        };
        let stream = futures::executor::block_on(client.create_playback_stream(parameters, queue))?;
        Ok(Self { _stream: stream, _client: client })
    }
}

impl PlaybackSource for SharedQueue {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &mut [u8]) -> Poll<usize> {
        let (mut queue, samples) = (self.lock(), bytes.as_chunks_mut().0);
        if queue.sleep(context.waker()) || samples.is_empty() {
            return Poll::Pending;
        }
        queue.fill(samples);
        Poll::Ready(size_of_val(samples))
    }
}
