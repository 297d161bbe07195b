import { definePrompt, settings } from '#stockade';

interface Settings {
  language: string;
}

export const prompt = definePrompt({
  sections() {
    const { language } = settings<Settings>();
    return [{ name: 'language', order: 500, text: `Answer in ${language}.` }];
  },
});
